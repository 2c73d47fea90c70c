"""The routes, by topic. Each turns a call into one call of the service."""

from api.http.routes import campaigns, disputes, journal, reading, replaying, service, tokens

TOPICS = (
    service.route,
    campaigns.route,
    journal.route,
    reading.route,
    replaying.route,
    disputes.route,
    tokens.route,
)
