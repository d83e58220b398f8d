package agentkit

// Plus adds two counts.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.InputTokens + other.InputTokens, u.OutputTokens + other.OutputTokens, u.USD + other.USD}
}

// Beyond is how far a running total is ahead of an earlier one; never less than nothing.
func (u Usage) Beyond(earlier Usage) Usage {
	return Usage{max(0, u.InputTokens-earlier.InputTokens), max(0, u.OutputTokens-earlier.OutputTokens), max(0, u.USD-earlier.USD)}
}
