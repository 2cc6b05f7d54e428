"""Running a ladder: its settings, admins, rules, set ratings, export and time off."""
