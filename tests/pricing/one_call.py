from dataclasses import replace

from costlib.pricing.buckets import INPUTS, Bucket


def request_cost(book, key, quantities, moment=None):
    """One request priced on its own: in the band of its whole prompt, and with any fee per request."""
    prompt = sum(quantities.get(bucket, 0) for bucket in INPUTS)
    return book.rate(replace(key, prompt_tokens=prompt), moment).cost({Bucket.REQUESTS: 1, **quantities})
