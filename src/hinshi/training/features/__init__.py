"""What the network is told of each word: corpus statistics, templates and learned rows."""
