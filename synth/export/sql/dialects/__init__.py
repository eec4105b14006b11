"""What DuckDB and PostgreSQL spell differently, behind the one interface `Sql`."""
