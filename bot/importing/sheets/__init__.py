"""Reading a spreadsheet or a text table into matches or ratings."""
