"""One module to an account: its declaration, and the arithmetic that several mechanics share."""

from projections.engine.accounts import AnyAccount
from projections.grail.ledgers import (
    experience,
    intel,
    inventory,
    merit,
    purse,
    secrecy,
    sheet,
    trust,
    vitals,
)

# In the order in which they are opened and shown.
ACCOUNTS: tuple[AnyAccount, ...] = (
    secrecy.ACCOUNT,
    *vitals.ACCOUNTS,
    experience.ACCOUNT,
    merit.ACCOUNT,
    purse.FUNDS,
    inventory.ACCOUNT,
    trust.ACCOUNT,
    intel.ACCOUNT,
    *sheet.ACCOUNTS,
)
