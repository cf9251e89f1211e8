shared:
  examples: &examples
    kind: shape table
    examples: [[900, 450, 800], [900, 900, 1300], [1400, 900, 1800], [1800, 900, 2400], [1300, 1300, 2600]]
  same-shape: &same-shape The range spans Amazon's examples of the nearest shape.

rules:
  - id: nova-v1
    source: https://docs.aws.amazon.com/nova/latest/userguide/modalities-image.html
    checked: 2027-01-02
    models: 'nova-(lite|pro|premier)'
    sellers: [aws]
    max_side: 8000
    levels: {default: *examples}
    doubts:
      - {formula: {<<: *examples, pick: smallest}, why: *same-shape}
      - {formula: {<<: *examples, pick: largest}, why: *same-shape}
    notes:
      - Approximate. Amazon publishes five examples for Nova 1 and no formula, and none longer than 2 to 1.

  - id: nova-2-lite
    source: Third-party reports that cite https://docs.aws.amazon.com/nova/latest/nova2-userguide/using-multimodal-models.html
    checked: 2027-01-02
    models: 'nova-2-lite'
    sellers: [aws]
    levels:
      default: {kind: flat, tokens: 230}
    notes: [The flat count for Nova 2 Lite is as several projects report it. Amazon's own page was not read.]
