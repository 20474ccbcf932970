"""Features that vary slowly along a nearest-neighbour graph, and so follow its clusters."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sklearn.neighbors import NearestNeighbors

NEIGHBOURS = 10
EIGENVECTORS = 40
MAX_DENSE_NODES = 400


class GraphFeatures:
    """The lowest eigenvectors of a normalised Laplacian, each shrunk by its eigenvalue.

    Any row, in the graph or not, takes the weighted mean of its nearest nodes' values.
    """

    def __init__(self, X: np.ndarray, rng: np.random.RandomState) -> None:
        # Copies of a row would be each other's only neighbours, and form an island.
        _, distinct = np.unique((X @ rng.normal(size=X.shape[1])).round(9), return_index=True)
        nodes = X[np.sort(distinct)]
        self.values = np.zeros((len(nodes), 1))
        self.index = NearestNeighbors(n_neighbors=NEIGHBOURS + 1, algorithm="brute").fit(nodes)
        if len(nodes) < 2 * NEIGHBOURS:
            return

        edges = self._edges(None)
        edges = edges + edges.T
        scale = sparse.diags_array((edges.sum(axis=1) + 1e-3) ** -0.5)
        adjacency = scale @ edges @ scale
        if len(nodes) <= MAX_DENSE_NODES:
            top, vectors = np.linalg.eigh(adjacency.toarray())
        else:
            start = rng.normal(size=len(nodes))
            # The shift keeps the operator positive definite even with no edges at all.
            shifted = adjacency + 2 * sparse.eye_array(len(nodes))
            top, vectors = eigsh(shifted, EIGENVECTORS, which="LA", v0=start, tol=1e-4)
            top -= 2
        # The adjacency's highest eigenvalues are the Laplacian's lowest.
        eigenvalues = 1 - top[::-1][:EIGENVECTORS]
        vectors = vectors[:, ::-1][:, :EIGENVECTORS]
        self.values = vectors / (eigenvalues + eigenvalues[NEIGHBOURS] + 1e-3)

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Return the features of each row."""
        return self._edges(X) @ self.values if self.values.any() else np.zeros((len(X), 1))

    def _edges(self, X: np.ndarray | None) -> sparse.csr_array:
        """Weigh each row's neighbours; ``None`` stands for the nodes, each without itself."""
        distances, neighbours = self.index.kneighbors(X)
        # Weights fall to 0 at the last neighbour, so it never matters how a tie is broken.
        reach = distances[:, -1:] ** 2
        weights = reach - distances**2
        weights /= weights.sum(axis=1, keepdims=True) + 1e-4 * reach + 1e-12
        starts = np.arange(0, weights.size + 1, weights.shape[1])
        shape = (len(weights), len(self.values))
        return sparse.csr_array((weights.ravel(), neighbours.ravel(), starts), shape=shape)
