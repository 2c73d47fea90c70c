"""The routes, by topic. Each turns a call into one call of the service."""

from api.http.routes import campaigns, journal, reading, service, tokens

TOPICS = (service.route, campaigns.route, journal.route, reading.route, tokens.route)
