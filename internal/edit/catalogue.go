// Package edit is the catalogue of small edits that a repair is made of. Each is anchored at one token, and
// writes text in the student's own style.
package edit

import (
	"slices"
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
)

// Action groups the edits that are explained in the same words.
type Action string

// The values of Action.
const (
	Insert       Action = "insert"
	Delete       Action = "delete"
	Replace      Action = "replace"
	Rename       Action = "rename"
	Reorder      Action = "reorder"
	Join         Action = "join"
	Split        Action = "split"
	Multiply     Action = "multiply"
	Parenthesize Action = "parenthesize"
	Brace        Action = "brace"
	Quote        Action = "quote"
	Escape       Action = "escape"
	JoinLines    Action = "join-lines"
	Comment      Action = "comment"
	Cast         Action = "cast"
	Power        Action = "power"
	Declare      Action = "declare"
	Retype       Action = "retype"
	Resize       Action = "resize"
	Include      Action = "include"
	FixDirective Action = "directive"
	Prototype    Action = "prototype"
	Square       Action = "square"
	SplitOperand Action = "split-operand"
	CompleteLoop Action = "complete-loop"
	Rewritten    Action = "rewrite"
)

// NameUse says what an edit does with a name, if it takes one. Models know it by number.
type NameUse uint8

// The values of NameUse.
const (
	NoName NameUse = iota
	AsReplacement
	AsOperand
	AsIndex
	AsArgument
	AsLength
)

// Kind is one entry of the catalogue.
type Kind struct {
	Name   string
	Action Action
	Takes  NameUse
	// Adds and Drops let the labeller pass over most kinds: a token that this one always adds,
	// and whether it always takes away the token that it is anchored at.
	Adds  string
	Drops bool
	make  maker
}

// maker returns an edit's changes to the text, or nil where it does not apply.
type maker func(s site) []source.Edit

// Make returns the changes that the edit makes at a token, or nil if it does not apply there.
func (k *Kind) Make(o *outline.Outline, token int, name string) []source.Edit {
	return k.make(site{o, token, name})
}

// Named returns the kind of edit with that name, which must exist.
func Named(name string) *Kind {
	return &Catalogue[slices.IndexFunc(Catalogue, func(k Kind) bool { return k.Name == name })]
}

// Catalogue lists every edit. Models know edits by their place in it, so new ones go at the end.
var Catalogue = catalogue()

func catalogue() []Kind {
	var kinds []Kind
	add := func(name string, action Action, how maker) *Kind {
		kinds = append(kinds, Kind{Name: name, Action: action, make: how})
		return &kinds[len(kinds)-1]
	}
	for _, text := range strings.Fields(`; , ( ) [ ] { } : . = == < > + - * / % & && || ++ 0 1
		if else for while return int float double char void struct`) {
		add("insert "+text, Insert, insertToken(text)).Adds = text
	}
	for _, text := range strings.Fields(`; , ( ) [ ] { } : . -> = == != < > <= >= + - * / % & && || ++ 0 1
		if else for while return int float double char void`) {
		kind := add("replace with "+text, Replace, replaceToken(text))
		kind.Adds, kind.Drops = text, true
	}
	add("delete", Delete, deleteTokens(1)).Drops = true
	add("delete two", Delete, deleteTokens(2)).Drops = true
	add("delete pair", Delete, deletePair).Drops = true
	add("delete group", Delete, deleteGroup).Drops = true
	add("swap", Reorder, swap)
	add("reverse operator", Replace, reverseOperator)
	add("join", Join, join)
	add("split", Split, split)
	add("multiply", Multiply, multiply)
	for _, pair := range []string{"()", "[]", "{}"} {
		add("replace pair with "+pair, Replace, replacePair(pair)).Drops = true
	}
	add("insert ()", Insert, attach("()")).Adds = "("
	add("insert [0]", Insert, attach("[0]")).Adds = "["
	add("insert []", Insert, attach("[]")).Adds = "["
	add("insert , 0", Insert, appendArgument("0")).Adds = "0"
	add("parenthesize", Parenthesize, parenthesize)
	add("brace before else", Brace, braceBeforeElse)
	add("replace with else if", Insert, elseIf)
	add("call-style cast", Cast, callStyleCast)
	add("cast to int", Cast, castToInt)
	add("sizeof", Insert, sizeofType)
	add("pow", Power, power)
	add("assign in parentheses", Parenthesize, parenthesizeAssignment)

	add("rename", Rename, rename).Takes = AsReplacement
	add("rename all", Rename, renameAll).Takes = AsReplacement
	add("rename declaration", Rename, renameDeclaration).Takes = AsReplacement
	add("insert name", Insert, insertName).Takes = AsOperand
	add("insert [name]", Insert, insertIndex).Takes = AsIndex
	add("insert , name", Insert, appendArgument("")).Takes = AsArgument

	add("close string", Quote, closeQuote(`"`))
	add("open string", Quote, openQuote(`"`))
	add("close character", Quote, closeQuote(`'`))
	add("open character", Quote, openQuote(`'`))
	add("replace with quote", Quote, replaceToken(`"`)).Drops = true
	add("quote as character", Quote, quoteCharacter)
	add("quote first argument", Quote, quoteUpTo(true))
	add("quote all arguments", Quote, quoteUpTo(false))
	add("extend string", Quote, extendString)
	add("change quotes", Quote, changeQuotes)
	add("drop opening quote", Quote, dropQuote(true))
	add("drop closing quote", Quote, dropQuote(false))
	add("escape inner quotes", Escape, escapeInnerQuotes)
	add("escape", Escape, escape)
	add("blank character", Quote, fillCharacter(" "))
	add("null character", Quote, fillCharacter(`\0`))
	add("join string lines", JoinLines, joinStringLines)
	add("start comment", Comment, startComment)
	add("close comment", Comment, closeComment)

	for _, v := range Variables {
		add("declare "+v.String(), Declare, declare(v))
	}
	add("declare int[name]", Declare, declare(Variable{Type: "int", Suffix: "[name]"})).Takes = AsLength
	add("declare in for", Declare, declareInFor)
	add("declare global", Declare, declareGlobal)
	add("hoist declaration", Declare, hoist)
	for _, text := range []string{"int", "char"} {
		add("retype as "+text, Retype, retype(text))
	}
	add("make array", Retype, changeDeclarator("", "[100]"))
	add("make pointer", Retype, changeDeclarator("*", ""))
	add("make scalar", Retype, makeScalar)
	for _, length := range []string{"100", "1000"} {
		add("length "+length, Resize, setLength(length))
	}
	add("length name", Resize, setLength("")).Takes = AsLength
	add("drop initializer", Delete, dropInitializer)
	add("match prototype", Prototype, matchPrototype)
	add("add prototype", Prototype, addPrototype)
	add("add include", Include, addInclude)
	add("fix include", FixDirective, fixInclude)
	add("fix define", FixDirective, fixDefine)

	add("compare throughout", Replace, compareThroughout)
	add("square", Square, square)
	add("split as difference", SplitOperand, splitOperand("-", ""))
	add("split as sum", SplitOperand, splitOperand("+", ""))
	add("split as subscript", SplitOperand, splitOperand("[", "]"))
	add("start loop", CompleteLoop, startLoop)
	add("bound loop", CompleteLoop, boundLoop).Takes = AsLength
	add("step loop", CompleteLoop, stepLoop)
	add("separate clauses", Replace, separateClauses)
	add("extend string backwards", Quote, extendStringBackwards)
	add("declare earlier", Declare, declareEarlier)
	add("declare int[like]", Declare, declare(Variable{Type: "int", Suffix: "[like]"}))
	add("length like", Resize, lengthLike)
	add("strcpy", Replace, copyText)
	add("escape backslashes", Escape, escapeBackslashes)
	return kinds
}
