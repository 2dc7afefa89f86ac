"""The freeform table in brief, for `/help`."""

TOPICS = {
    "freeform": (
        "Play by your own rules: the bot measures, shows and keeps count. Your side acts together. "
        "`/move` any distance, `/attack` with a `roll` and `damage`, and `/end` your turn. Anyone "
        "can use `/freeform damage`, `heal`, `condition`, `count` and `area`."
    )
}
