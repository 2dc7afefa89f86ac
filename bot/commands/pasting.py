"""Text that is pasted in place of a file."""

from bot.table.messages import Request
from rules.commands.parameters import AnyParseContext, Text
from rules.refusals import Unreadable


class Lines(Text):
    """Text that keeps its line breaks."""

    def read(self, text: str, context: AnyParseContext) -> str:
        return text


def file_or_paste(request: Request, file: str | None, paste: str | None) -> bytes | None:
    if file and paste:
        raise Unreadable("Send a file or pasted text, not both.")
    if file:
        return request.read_file(file)
    return paste.encode(errors="replace") if paste else None
