"""Knockouts and leagues, from sign-up to champion."""
