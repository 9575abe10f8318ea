// Package spelling measures how far one word is from another.
package spelling

// Far is the distance of any two words that are not alike.
const Far = 9

const longest = 40

// Distance counts the slips that turn a into b, up to Far: a byte added, dropped or changed, or two
// neighbours swapped. It is called for every name near every error, so it does not allocate.
func Distance(a, b string) int {
	if a == b {
		return 0
	}
	if len(a) >= longest || len(b) >= longest {
		return Far
	}
	var rows [3][longest]uint8
	for j := range len(b) + 1 {
		rows[0][j] = uint8(j)
	}
	for i := 1; i <= len(a); i++ {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		row[0] = uint8(i)
		for j := 1; j <= len(b); j++ {
			change := above[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			row[j] = min(change, above[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoAbove[j-2]+1)
			}
		}
	}
	return min(int(rows[len(a)%3][len(b)]), Far)
}
