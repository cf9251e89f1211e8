# Whose tokenizer is whose, by catalogue id. OpenAI's are named by tiktoken itself. For any other model none is assumed.
source: The model table and data folder of mistral-common 1.13.1; no vocabulary in the Anthropic or Google SDKs
checked: 2027-01-02
tekken_file: tekken_240911.json
# Mistral's package says that these use Tekken. The rest of its family may, so it is offered and not assumed.
tekken_models: 'mistral-nemo|mistral-small-2409|ministral-8b-2410|pixtral-12b'
mistral_family: '(mis|mix|pix|des|devs|minis|magis|vox)tral'
# No tokenizer is published, so only the provider's token-counting API gives a count.
closed_models: 'claude|gemini|(^|\.)nova-'
