// The tests that need only an ordinary cmend serve. Each file of served/ can also be run alone, with tsx --test.
import "./served/serve";
import "./served/embed";
import "./served/fallback";
import "./served/running";
import "./served/classroom";
