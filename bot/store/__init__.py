"""The database: SQLite by default, or PostgreSQL. Every call here blocks."""
