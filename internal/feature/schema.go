// Package feature describes the tokens around an error, and the names that an edit could write, as small integers.
//
// Trained models know every feature and value by number. New features, and new values of one, go at the end.
package feature

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"cmend/internal/edit"
	"cmend/internal/model"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// feature is one column of the model's input, computed from a T and an index.
type feature[T any] struct {
	name   string
	values int
	of     func(T, int) int
}

func describe[T any](features []feature[T]) []model.Feature {
	described := make([]model.Feature, len(features))
	for i, f := range features {
		described[i] = model.Feature{Name: f.name, Values: f.values}
	}
	return described
}

func rows[T any](features []feature[T], subject T, indexes []int) model.Rows {
	values := make([]uint8, 0, len(indexes)*len(features))
	for _, i := range indexes {
		for _, f := range features {
			values = append(values, uint8(min(f.of(subject, i), f.values-1)))
		}
	}
	return model.Rows{Width: len(features), Values: values}
}

// Schema is what a newly trained model reads and writes.
func Schema() model.Schema {
	schema := model.Schema{Token: describe(tokenFeatures), Name: describe(nameFeatures)}
	for _, kind := range edit.Catalogue {
		schema.Edits = append(schema.Edits, model.Edit{Name: kind.Name})
	}
	return schema
}

// Fits returns an error unless a model's features and edits are the first of today's.
func Fits(trained model.Schema) error {
	today := Schema()
	sameFeature := func(a, b model.Feature) bool { return a.Name == b.Name }
	if !isPrefix(trained.Token, today.Token, sameFeature) || !isPrefix(trained.Name, today.Name, sameFeature) ||
		!isPrefix(trained.Edits, today.Edits, func(a, b model.Edit) bool { return a.Name == b.Name }) {
		return errors.New("the model has features or edits that this cmend does not know; it needs the cmend that trained it, or a newer one")
	}
	return nil
}

func isPrefix[T any](prefix, list []T, same func(a, b T) bool) bool {
	return len(prefix) <= len(list) && slices.EqualFunc(prefix, list[:len(prefix)], same)
}

// messages are the classes of error. 0 is for any other, such as clang's.
var messages = []source.Kind{
	"", ";", ")", "]", "(", "}", "{", ":", "while", syntax.Expected,
	syntax.StrayCharacter, syntax.UnclosedString, syntax.UnclosedCharacter, syntax.UnclosedComment, syntax.MalformedNumber,
	syntax.MalformedLiteral, syntax.BadDirective, syntax.BadInclude, syntax.MissingHeader, syntax.MacroArguments,
	syntax.ExpectedExpression, syntax.ExpectedName, syntax.ExpectedType, syntax.OutsideFunction, syntax.UnclosedBrace,
	syntax.UnopenedBrace, syntax.ElseWithoutIf, syntax.Misplaced, syntax.Undeclared, syntax.UnknownType, syntax.Redeclared,
	syntax.Conflicting, syntax.UndefinedLabel, syntax.MisspeltMain, syntax.NoMember, syntax.BadType, syntax.IncompleteType,
	syntax.MissingArraySize, syntax.BadArraySize, syntax.BadInitializer, syntax.InitializedVLA, syntax.NotConstant,
	syntax.DuplicateCase, syntax.NotAssignable, syntax.ArrayAssigned, syntax.ReadOnly, syntax.BadOperands, syntax.NotArray,
	syntax.NotInteger, syntax.NotFunction, syntax.NotPointer, syntax.NotStruct, syntax.TooFewArguments, syntax.TooManyArguments,
	syntax.Incompatible, syntax.VoidValue, source.Undefined,
}

func message(problem syntax.Problem) int {
	if problem.Kind == syntax.Expected {
		if i := slices.Index(messages, source.Kind(problem.Name)); i > 0 {
			return i
		}
	}
	return max(slices.Index(messages, problem.Kind), 0)
}

// vocabulary holds the words that have an embedding of their own. Words in one group share it.
const vocabulary = `0 1 2 main printf scanf getchar putchar gets,puts,fgets strlen strcpy,strcmp,strcat malloc,calloc,realloc
	free,exit abs,fabs sqrt,sqrtf,pow,sin,cos,tan,exp,log,floor,ceil NULL EOF INT_MAX,INT_MIN include define true,false,bool
	i j k l m n N o,O x,y,z a b c d,e,f,g,h p,q r,s,t u,v,w A,B,C,D,E,F,G,H,I,J,K,L,M,P,Q,R,S,T,U,V,W,X,Y,Z
	sum,total,sum1,sum2,ans,result,res count,cnt,counter,count1,count2,ctr flag,check,found max,maximum,largest min,minimum,smallest
	temp,tmp,swap arr,array,arr1,arr2,mat,matrix str,str1,str2,string,s1,s2 ch,ch1,ch2 len,length,size num,number,n1,n2
	avg,average,area,mean pi,PI and,or,AND,OR,then`

var words = sync.OnceValue(func() map[string]int {
	table := map[string]int{}
	for i, group := range strings.Fields(vocabulary) {
		for word := range strings.SplitSeq(group, ",") {
			table[word] = i + 1
		}
	}
	return table
})

// typeClass sorts types into the few that matter to an edit.
func typeClass(t *syntax.Type) int {
	if t == nil {
		return 0
	}
	levels := 0
	for ; t.Kind == syntax.Array || t.Kind == syntax.Pointer; t = t.Elem {
		levels++
	}
	base := 0
	switch {
	case t.IsCharacter():
		base = 1
	case t.IsInteger():
		base = 2
	case t.Kind == syntax.Float:
		base = 3
	case t.IsFloating():
		base = 4
	case t.Kind == syntax.Struct:
		base = 5
	case t.Kind == syntax.Void:
		base = 6
	case t.Kind == syntax.Function:
		base = 7
	}
	return 1 + base + 8*min(levels, 2)
}

// bucket counts the bounds that n has reached.
func bucket(n int, bounds ...int) int {
	i, _ := slices.BinarySearch(bounds, n+1)
	return i
}

// signed maps -limit..limit, and all beyond, to 0..2*limit.
func signed(n, limit int) int { return max(-limit, min(n, limit)) + limit }

// bits packs conditions into one value.
func bits(conditions ...bool) (value int) {
	for i, condition := range conditions {
		if condition {
			value |= 1 << i
		}
	}
	return value
}
