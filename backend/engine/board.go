package engine

import (
	"context"

	"eki/backend/api"
)

// BoardTasks is Tasks without most of the past: only so many of the latest that are over.
func (e *Engine) BoardTasks(ctx context.Context, latest int) (api.BoardTasks, error) {
	board, err := e.Store.BoardTasks(ctx, latest)
	if err != nil {
		return board, err
	}
	return board, e.explainQueued(ctx, board.Tasks)
}
