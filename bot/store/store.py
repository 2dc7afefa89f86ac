"""Everything that is stored, behind one handle."""

from bot.store.channels import Channels
from bot.store.database import Database
from bot.store.encounters import Encounters
from bot.store.erasure import Erasure
from bot.store.library import Library
from bot.store.outages import Outages
from bot.store.outbox import Outbox
from bot.store.quota import Quota
from bot.store.receipts import Receipts
from bot.store.slash_commands import SlashCommands


class Store:
    def __init__(self, url: str) -> None:
        self.database = Database(url)
        self.encounters = Encounters(self.database)
        self.outbox = Outbox(self.database)
        self.receipts = Receipts(self.database)
        self.channels = Channels(self.database)
        self.outages = Outages(self.database)
        self.library = Library(self.database)
        self.slash_commands = SlashCommands(self.database)
        self.quota = Quota(self.database)
        self.erasure = Erasure(self.database)
