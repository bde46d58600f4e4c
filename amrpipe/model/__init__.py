"""The network and its losses. Tensors only."""
