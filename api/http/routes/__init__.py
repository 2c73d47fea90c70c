"""The routes, by topic. Each turns a request into one call of the service."""

from api.http.routes import (
    battles,
    campaigns,
    disputes,
    feeds,
    journal,
    memos,
    orders,
    play,
    players,
    reading,
    replaying,
    scenes,
    service,
    sheets,
    tokens,
)

TOPICS = (
    service.route,
    campaigns.route,
    journal.route,
    reading.route,
    replaying.route,
    disputes.route,
    players.route,
    orders.route,
    scenes.route,
    sheets.route,
    battles.route,
    play.route,
    feeds.route,
    tokens.route,
    memos.route,
)
