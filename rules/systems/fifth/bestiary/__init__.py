"""The monsters, spells and weapons of the source, and the parser that turns prose into effects."""
