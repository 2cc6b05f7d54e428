"""Transactions: the pure rules, applied to what the store holds."""
