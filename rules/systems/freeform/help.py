"""The freeform table in brief, for `/help`."""

NOTED = "A post notes flanks, cover and the GM's advantage, but only what you type changes a roll."
TOPICS = dict.fromkeys(("flanking", "advantage"), NOTED) | {
    "freeform": "Play by your own rules: the bot measures and keeps count, and nothing costs an "
    "action. Your side acts together. `/move` any distance, `/attack` with a `roll` and `damage`, "
    "then `/end`. Anyone can use `/freeform damage`, `heal`, `condition`, `count` and `area`."
}
