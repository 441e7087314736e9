"""A breed: its body files, its genomes and its picture, whether packed, loose or installed."""
