output_validator_args: [case_sensitive, --strict, -n, "5", -h]
input_validator_args:
  bestplay: [small, --max-n, "1000", -h]
