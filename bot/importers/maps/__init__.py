"""Maps in other programs' formats. Each reader gives a `Plan`, which is then laid on the table."""
