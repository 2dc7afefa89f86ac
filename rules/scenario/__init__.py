"""Setting an encounter up: scenario files, and adding and naming pieces."""
