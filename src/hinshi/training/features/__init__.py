"""The inputs that describe each word to the network: statistics, templates and learned rows."""
