package taskflow

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"eki/backend/environ"
	"eki/backend/store"
)

// A batch's secret variables are in a file only while a run can come from the batch. For the reworks and checks
// that come later they are in the engine's memory and, once that has gone, in the environment of the user who asks.

func nameOf(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

// known gives those of a batch's secret variables that are to be had.
func (f *Flow) known(batch store.TaskBatch) ([]string, error) {
	if batch.Secrets != "" {
		return environ.LoadSecrets(f.Home.SecretsFile(batch.Secrets))
	}
	remembered, _ := f.secrets.Load(batch.ID)
	secrets, _ := remembered.([]string)
	return secrets, nil
}

// Offer takes from a caller's environment the secret variables that a batch had and has lost. It names those still missing.
func (f *Flow) Offer(batch store.TaskBatch, env []string) (missing []string, err error) {
	secrets, err := f.known(batch)
	if err != nil || len(batch.SecretNames.V) == 0 {
		return nil, err
	}
	for _, name := range batch.SecretNames.V {
		if _, has := environ.Lookup(secrets, name); has {
			continue
		}
		if value, has := environ.Lookup(env, name); has && batch.Secrets == "" {
			secrets = append(slices.Clip(secrets), name+"="+value)
		} else {
			missing = append(missing, name)
		}
	}
	f.secrets.Store(batch.ID, secrets)
	return missing, nil
}

// SetEnv stores a batch with a caller's variables. Runs that wait keep the secrets that the caller does not set.
func (tx *Tx) SetEnv(ctx context.Context, batch *store.TaskBatch, plain, secrets []string) error {
	if set := slices.Concat(plain, secrets); batch.Secrets != "" {
		kept, err := tx.flow.known(*batch)
		if err != nil {
			return err
		}
		secrets = append(slices.DeleteFunc(kept, func(entry string) bool { return environ.Get(set, nameOf(entry)) != "" }), secrets...)
	}
	batch.Env.V, batch.SecretNames.V = plain, nil
	for _, entry := range secrets {
		batch.SecretNames.V = append(batch.SecretNames.V, nameOf(entry))
	}
	return tx.saveSecrets(ctx, batch, secrets)
}

// Supply returns a batch, having written its secrets file again if that has been deleted.
func (tx *Tx) Supply(ctx context.Context, id int64) (store.TaskBatch, error) {
	batch, err := tx.Batch(ctx, id)
	if err != nil || batch.Secrets != "" {
		return batch, err
	}
	if secrets, _ := tx.flow.known(batch); len(secrets) > 0 { // only a file can fail
		err = tx.saveSecrets(ctx, &batch, secrets)
	}
	return batch, err
}

func (tx *Tx) saveSecrets(ctx context.Context, batch *store.TaskBatch, secrets []string) error {
	if batch.Secrets == "" && len(secrets) > 0 {
		batch.Secrets = rand.Text()
		tx.made = append(tx.made, tx.flow.Home.SecretsFile(batch.Secrets))
	}
	if err := tx.SaveBatch(ctx, batch); err != nil {
		return err
	}
	tx.flow.secrets.Store(batch.ID, secrets)
	return environ.SaveSecrets(tx.flow.Home.SecretsFile(batch.Secrets), secrets)
}

// dropSecrets deletes the files that no run needs, and forgets the variables of batches that are over.
func (tx *Tx) dropSecrets(ctx context.Context) error {
	for _, id := range tx.closed {
		if open, err := tx.BatchIsOpen(ctx, id); err != nil {
			return err
		} else if !open {
			tx.flow.secrets.Delete(id)
		}
	}
	return tx.DropIdleSecrets(ctx)
}
