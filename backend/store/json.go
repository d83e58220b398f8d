package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
)

// JSON keeps a value in one text column. The zero value is NULL.
type JSON[T any] struct {
	V T `json:"-"` // the tag keeps sqlx from taking its fields for columns
}

// Value implements driver.Valuer.
func (j JSON[T]) Value() (driver.Value, error) {
	if reflect.ValueOf(&j.V).Elem().IsZero() {
		return nil, nil
	}
	text, err := json.Marshal(j.V)
	return string(text), err
}

// Scan implements sql.Scanner.
func (j *JSON[T]) Scan(column any) error {
	*j = JSON[T]{}
	switch text := column.(type) {
	case nil:
		return nil
	case string:
		return json.Unmarshal([]byte(text), &j.V)
	}
	return fmt.Errorf("expected JSON text, found %T", column)
}
