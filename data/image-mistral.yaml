shared:
  encoder: &encoder
    source: mistral-common 1.13.1, tokens/tokenizers/image.py; Mistral's vision guide
    checked: 2027-01-02
    sellers: [mistral]

rules:
  - <<: *encoder
    id: pixtral
    models: 'pixtral-(12b|large)'
    levels:
      default: {kind: mistral rows, patch: 16, long_side: 1024}

  # Small 3.2, Medium 3, Large 3 and Ministral 3.
  - <<: *encoder
    id: mistral-small-3.2
    models: 'mistral-(small-(3-2(-24b)?|2506)|medium-(3(-1)?|2505|2508)|large-(3(-675b)?|2512))|ministral-(3-\d+b|\d+b-2512)'
    levels:
      default: {kind: mistral rows, patch: 28, long_side: 1540}
