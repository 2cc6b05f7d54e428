"""Running a ladder: its settings, admins, rules, guests, imports and time off."""
