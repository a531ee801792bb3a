"""Embeds texts with sentence-transformers' defaults, and prints the seconds that took once the model was warm."""

import json
import sys
import time

from sentence_transformers import SentenceTransformer

texts_file, vectors_file = sys.argv[1:]
with open(texts_file, encoding="utf-8") as file:
    texts = json.load(file)
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
model.encode(texts[:8])
start = time.perf_counter()
vectors = model.encode(texts)
print(time.perf_counter() - start)
vectors.tofile(vectors_file)
