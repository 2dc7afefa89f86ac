"""What surrounds the board: header, rulers, rows and legend."""
