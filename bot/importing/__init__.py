"""Importing matches and ratings from a file, and linking their guests to accounts.

A file comes from `bot/cli/importing.py`, or from Slack through `uploaded_file` and `uploads`. Then:

1. `sheets` reads it into matches or a table of ratings, and `preview` says how it was read.
2. `planning` holds the matches against the log, with `comparable` and `comparison`, and `summary`
   says what would change. A table of ratings goes to `rating_tables` instead.
3. Once a person agrees, `steps` changes the log, and `store` keeps what an undo needs.

Afterwards, `undoing` lists, undoes and restores imports, `guests` links the file's names to
accounts, and `twins` finds the games that were both imported and reported.
"""
