"""Speed benchmarks. From the repository's root: python -m benchmarks.speed --help"""
