"""Training: corpus statistics, the network, losses, optimisers and export."""
