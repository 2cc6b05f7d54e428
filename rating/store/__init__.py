"""All the SQL. Each function runs in a transaction that its caller opened through `Store`."""
