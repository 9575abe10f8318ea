package syntax

// typePair is a question to compatible.
type typePair struct {
	a, b   *Type
	strict bool
}

// compatible says whether two declarations can be of one thing. Qualifiers count behind a pointer if strict.
func (p *parser) compatible(a, b *Type, strict bool) bool {
	if a == b || a.Kind == Invalid || b.Kind == Invalid {
		return true
	}
	if a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case Pointer:
		return (!strict || a.Elem.Const == b.Elem.Const) && p.compatible(a.Elem, b.Elem, strict)
	case Array:
		return (a.Length < 0 || b.Length < 0 || a.Length == b.Length) && p.compatible(a.Elem, b.Elem, strict)
	case Function:
		// Answers are kept, since each typedef of a function can double the size of a type.
		answer, asked := p.compared[typePair{a, b, strict}]
		if !asked {
			answer = p.compatible(a.Elem, b.Elem, strict) && p.compatibleParameters(a, b, strict)
			if p.compared == nil {
				p.compared = map[typePair]bool{}
			}
			p.compared[typePair{a, b, strict}] = answer
		}
		return answer
	}
	return a.Record == b.Record
}

func (p *parser) compatibleParameters(a, b *Type, strict bool) bool {
	if !a.Prototyped || !b.Prototyped {
		return !a.needsPrototype && !b.needsPrototype
	}
	if len(a.Parameters) != len(b.Parameters) || a.Variadic != b.Variadic {
		return false
	}
	for i, parameter := range a.Parameters {
		if !p.compatible(parameter, b.Parameters[i], strict) {
			return false
		}
	}
	return true
}

// pointersAgree says whether pointers to a and b convert without a cast. A difference of sign is let pass.
func (p *parser) pointersAgree(a, b *Type) bool {
	if a.IsInteger() && b.IsInteger() {
		return a.IsCharacter() && b.IsCharacter() || !a.IsCharacter() && !b.IsCharacter() && a.Kind/2 == b.Kind/2
	}
	return a.Kind == Void || b.Kind == Void || p.compatible(a, b, false)
}

// isPromoted says whether an argument of the type is passed as a wider one where there is no prototype.
func isPromoted(t *Type) bool { return Bool <= t.Kind && t.Kind < Int || t.Kind == Float }
