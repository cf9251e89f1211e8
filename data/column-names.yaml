# The usual names of each column in a table of no known format, best first.
# Case, spaces and punctuation are ignored, and a nested JSON field is matched by its last name too.
# JSON has no header, so the keys under `late` are looked for in every record, even if the first ones lack them.
source: Field names in the providers' SDKs, gateways and public traces
checked: 2027-01-02
roles:
  time:
    title: Time of the request
    names: [timestamp, start time, started at, request time, time, datetime, date time, created at, created, ts,
            event time, time generated, timestamp utc, time utc, date, day, usage date, date utc, datum]
  model:
    title: Model
    names: [model, model name, model id, model version, response model, llm model, llm, deployment,
            deployment name, engine, modell, modèle]
  input:
    title: Input tokens
    names: [input tokens, prompt tokens, tokens in, in tokens, tokens input, tokens prompt, context tokens,
            request tokens, input token count, prompt token count, total input tokens, num input tokens,
            n context tokens total, input tok]
    late: [input_tokens, prompt_tokens]
  output:
    title: Output tokens
    names: [output tokens, completion tokens, tokens out, out tokens, tokens output, tokens completion,
            generated tokens, response tokens, output token count, completion token count, candidates token count,
            total output tokens, num output tokens, n generated tokens total, output tok]
    late: [output_tokens, completion_tokens]
  cache_read:
    title: Cached tokens (read)
    names: [cached tokens, cache read tokens, cached input tokens, cache read input tokens, input cached tokens,
            cached prompt tokens, prompt cached tokens, prompt cache hit tokens, prompt cache read tokens,
            cache hit tokens, tokens cached, cache read, cache tokens, cached content token count,
            cache read input token count, cached]
    late: [cached_tokens, cache_read_tokens, cached_input_tokens, cache_read_input_tokens]
  cache_write:
    title: Cache write tokens
    names: [cache write tokens, cache creation tokens, cache creation input tokens, cache write input tokens,
            input cache write tokens, prompt cache write tokens, cache write, cache write input token count]
    late: [cache_write_tokens, cache_creation_tokens, cache_creation_input_tokens]
  reasoning:
    title: Reasoning tokens
    names: [reasoning tokens, thinking tokens, tokens reasoning, thoughts token count]
  total:
    title: Total tokens
    names: [total tokens, total token count, tokens total]
  request_id:
    title: Request id
    names: [request id, response id, generation id, message id, call id, req id, id]
    late: [request_id]
  provider:
    title: Provider
    names: [provider, vendor, llm provider, provider name, model provider]
    late: [provider]
  tier:
    title: Service tier
    names: [service tier, processing tier, pricing tier]
    late: [service_tier]
  batch:
    title: Batch (yes or no)
    names: [batch, is batch]
  status:
    title: HTTP status code
    names: [status code, http status, http status code, response status, status]
    late: [status_code]
  latency_ms:
    title: Latency in milliseconds
    names: [latency ms, duration ms, response time ms, elapsed ms, request duration ms]
  requests:
    title: Number of requests in the row
    names: [requests, request count, num requests, number of requests, n requests, calls, call count]
  clock:
    title: Time of day, if apart from the date
    names: [time of day]
  cost:
    title: Cost in dollars, as the file reports it
    names: [cost usd, total cost usd, usd cost, cost, total cost, spend]
