# Laid over the genai-prices catalogue. `checked` is the day the entry was compared with its source.

tiers:
  source: The service tier values of the OpenAI, Anthropic, Bedrock and Google SDKs and usage reports
  checked: 2027-01-02
  spellings:
    standard: ["", default, auto, on_demand, standard_only, "false"]
    batch: [batches, batch_api]
    flex: [flex_tier, flex_discount, on_demand_flex]
    priority: [priority_on_demand, on_demand_priority]
    provisioned: [scale, reserved, provisioned_throughput, ptu]
  # How the catalogue is asked for each tier's rates.
  contexts:
    batch: {processing: batch}
    flex: {service_tier: flex}
    priority: {service_tier: priority}
    fast: {service_tier: fast, speed: fast}
    ultrafast: {service_tier: ultrafast}

# Used only where the catalogue has no batch rate for the model on any date.
batch:
  source: The vendors' published half price for batch work, as in the catalogue's batch rates for their other models
  checked: 2027-01-02
  ratio: 0.5
  providers: [openai, azure, anthropic, aws, google, mistral, groq]

uplifts:
  - provider: anthropic
    region: us
    # Claude 4.6 and later.
    except_models: '^claude-(v1|2|3|(opus|sonnet|haiku)-4-[0-5])'
    ratio: 1.1
    note: US-only inference adds 10% to every token rate.
    source: https://github.com/BerriAI/litellm/issues/38369
    checked: 2027-01-02

# The catalogue cannot give a daily window a start date or a day of the week.
peak_hours:
  - provider: deepseek
    models: '^deepseek-(v4-|flash)'
    began: 2026-08-16T16:00:00Z
    weekdays: [0, 1, 2, 3, 4]
    source: https://github.com/pydantic/genai-prices/issues/581
    checked: 2027-01-02
