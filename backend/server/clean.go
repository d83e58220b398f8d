package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"eki/backend/api"
	"eki/backend/store"
)

type cleaner = func(context.Context, api.Cleaning) ([]api.Litter, error)

// inClean adds old copies and old output to what another cleaner finds.
func (c copies) inClean(others cleaner) cleaner {
	return func(ctx context.Context, how api.Cleaning) ([]api.Litter, error) {
		found, err := others(ctx, how)
		if err != nil {
			return nil, err
		}
		before := time.Now().AddDate(0, 0, -how.Days)
		output, outputErr := c.cleanOutput(ctx, how, before)
		saved, savedErr := c.cleanCopies(how, before)
		more := slices.DeleteFunc(append(saved, output), func(litter api.Litter) bool { return litter.Bytes == 0 })
		return append(found, more...), errors.Join(outputErr, savedErr)
	}
}

func (c copies) cleanCopies(how api.Cleaning, before time.Time) ([]api.Litter, error) {
	saved := c.open()
	remove := slices.Contains(how.Remove, saved.Dir())
	usage, err := saved.Clean(before, remove)
	why := "`eki clean --days 0` frees them too"
	if how.Days == 0 {
		why = "an agent is at work"
	}
	return []api.Litter{
		{Path: saved.Dir(), Bytes: usage.Freed, Removed: remove && err == nil,
			What: fmt.Sprintf("copies for `eki undo`, of asks over %d days old: %d", how.Days, usage.FreedAsks)},
		{Bytes: usage.Kept, Kept: why, What: fmt.Sprintf("copies for `eki undo`, of newer asks: %d", usage.KeptAsks)},
	}, err
}

// cleanOutput frees what plain commands printed. It goes by the disk, since most runs have left nothing there.
func (c copies) cleanOutput(ctx context.Context, how api.Cleaning, before time.Time) (api.Litter, error) {
	output := api.Litter{Path: c.home.Path("runs", "*", "std*")}
	output.Removed = slices.Contains(how.Remove, output.Path)
	folders, _ := os.ReadDir(c.home.Path("runs")) // missing until the first output
	isOld := func(run store.Run) bool {
		return run.Type == api.CommandRun && run.State.Ended() && run.EndedAt != nil && !run.EndedAt.After(before)
	}
	count := 0
	for _, folder := range folders {
		id, _ := api.ParseRunID(folder.Name())
		files, bytes := c.outputOf(id, before)
		if bytes == 0 {
			continue
		}
		if run, err := c.store.Run(ctx, id); err != nil || !isOld(run) {
			continue
		}
		if output.Bytes, count = output.Bytes+bytes, count+1; !output.Removed {
			continue
		}
		// In one commit with the run, so that no retry starts to write meanwhile.
		err := c.store.Write(ctx, func(tx *store.Tx) error {
			_, err := tx.Update(ctx, id, func(run *store.Run) error {
				if !isOld(*run) {
					return nil
				}
				run.Log(api.NoteEvent, "`eki clean` has removed its output")
				if err := tx.ForgetOutput(ctx, id); err != nil {
					return err
				}
				return errors.Join(os.RemoveAll(files[0]), os.RemoveAll(files[1]))
			})
			return err
		})
		if err != nil {
			return output, err
		}
	}
	output.What = fmt.Sprintf("output of commands over %d days old: %d", how.Days, count)
	return output, nil
}

func (c copies) outputOf(id api.RunID, before time.Time) (files [2]string, bytes int64) {
	for i, stream := range []api.EventKind{api.StdoutEvent, api.StderrEvent} {
		files[i] = c.home.OutputFile(id, stream)
		if info, err := os.Stat(files[i]); err == nil && info.ModTime().Before(before) {
			bytes += info.Size()
		}
	}
	return files, bytes
}
