"""What surrounds the board: header, rulers, turn strip, rows and legend."""
