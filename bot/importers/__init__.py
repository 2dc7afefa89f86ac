"""Reading the files that people bring: scenarios, saves, rosters and maps."""
