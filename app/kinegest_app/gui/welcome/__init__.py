"""The five steps from a first start to a gesture that does its job."""
