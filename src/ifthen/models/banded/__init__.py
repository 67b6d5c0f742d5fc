"""The compact model of release 0.1. Its decoder keeps rare words in bands."""
