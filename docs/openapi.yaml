# backend/openapi_test.go holds this file to the server's routes and to its real answers.
openapi: 3.0.3
info:
  title: cmend
  version: "1"
  description: >
    Finds and fixes the mistakes in a beginner's C program. api.md has the limits and the websocket's messages,
    and admin.md the routes under /api/v1/admin/.
    A later version may add fields, so a client ignores those that it does not know. No list is ever null.
    In a sentence, code stands between backquotes.
paths:
  /api/v1/fix:
    post:
      operationId: fix
      summary: Repair a program that does not compile
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code]
              properties:
                code: { $ref: "#/components/schemas/Code" }
                course: { $ref: "#/components/schemas/Course" }
                client: { $ref: "#/components/schemas/Client" }
                attention:
                  type: boolean
                  description: Asks where the network looked for each fix.
                assignment:
                  type: string
                  description: What the instructor's counts file this fix under; 100 bytes at most.
                told:
                  type: boolean
                  description: True only while the student is shown that code is kept. Without it none is.
                confirm:
                  type: boolean
                  description: Makes the edge ask its backend even when it is sure. Any other server always asks its compiler.
            examples:
              semicolon:
                value: { code: "int main(void) { return 0 }" }
              undeclared:
                value: { code: "int main(void) { int a = 1, b = 2; return a + c; }", confirm: true }
              course:
                value:
                  code: "#include \"course.h\"\nint main(void) { mark m = 0; return m }"
                  course: { standard: c11, warnings_as_errors: true, help: hint, headers: { course.h: "typedef int mark;" } }
      responses:
        "200":
          description: What `cmend fix --json` prints
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Answer" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/TooMany" }
        "500": { $ref: "#/components/responses/Failed" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /api/v1/run:
    post:
      operationId: run
      summary: Run a program once, as it is written
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code]
              properties:
                code: { $ref: "#/components/schemas/Code" }
                course: { $ref: "#/components/schemas/Course" }
                client: { $ref: "#/components/schemas/Client" }
                stdin: { type: string }
            examples:
              crash:
                value:
                  code: "#include <stdio.h>\nint main(void) { int a[3], i; scanf(\"%d\", &i); a[i] = 1; }"
                  stdin: "7"
              unset:
                value: { code: "#include <stdio.h>\nint main(void) { int n; printf(\"%d\", n); }" }
              noMain:
                value: { code: "int f(void) { return 0; }" }
              broken:
                value: { code: "int main(void) { return 0 }" }
      responses:
        "200":
          description: What the program did, or why it did not run. A crash is an answer.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/RunAnswer" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/TooMany" }
        "500": { $ref: "#/components/responses/Failed" }
        "501": { $ref: "#/components/responses/NoSandbox" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /api/v1/locate:
    post:
      operationId: locate
      summary: Run a program's tests, rank its lines and look for a patch
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code]
              properties:
                code: { $ref: "#/components/schemas/Code" }
                course: { $ref: "#/components/schemas/Course" }
                client: { $ref: "#/components/schemas/Client" }
                tests:
                  type: array
                  description: By default, those of the server's course
                  minItems: 1
                  maxItems: 1000
                  items: { $ref: "#/components/schemas/Test" }
                compare:
                  type: string
                  enum: [exact, trim]
                  description: By default as the server's course says, or else exact. trim ignores trailing blanks and empty lines.
            examples:
              offByOne:
                value:
                  code: "#include <stdio.h>\nint main(void) {\n  int n, sum = 0;\n  scanf(\"%d\", &n);\n  for (int i = 1; i < n; i++)\n    sum += i;\n  printf(\"%d\\n\", sum);\n}\n"
                  tests:
                    - { name: none, stdin: "0", stdout: "0" }
                    - { name: three, stdin: "3", stdout: "6" }
                    - { name: four, stdin: "4", stdout: "10" }
                  compare: trim
              repairedFirst:
                value: { code: "int main(void) { return 0 }", tests: [{ stdout: "" }] }
      responses:
        "200":
          description: What `cmend locate --json` prints
          content:
            application/json:
              schema: { $ref: "#/components/schemas/LocateAnswer" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/TooMany" }
        "500": { $ref: "#/components/responses/Failed" }
        "501": { $ref: "#/components/responses/NoSandbox" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /api/v1/ws:
    get:
      operationId: websocket
      summary: The same jobs over a websocket, where they can be cancelled
      responses:
        "101": { description: The websocket is open }
        "400": { $ref: "#/components/responses/BadRequest" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /healthz:
    get:
      operationId: health
      summary: How far the server's compiler is
      responses:
        "200":
          description: The server answers
          content:
            application/json:
              schema:
                type: object
                required: [status, checker, compiler]
                properties:
                  status: { type: string, enum: [ok] }
                  checker: { type: string, description: "quick, unless the compiler is ready" }
                  compiler: { type: string, enum: [starting, ready, failed, "off", forbidden] }
                  keeps_code: { type: boolean, description: "There, and true, while the instructor keeps students' code" }
        "403": { $ref: "#/components/responses/Forbidden" }
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus
      responses:
        "200":
          description: In Prometheus's text format
          content:
            text/plain:
              schema: { type: string }
  /:
    get:
      operationId: page
      summary: The page. The other files of dist/ lie beside it, and any origin may load them.
      responses:
        "200":
          description: index.html
          content:
            text/html: {}
components:
  responses:
    BadRequest:
      description: The request is malformed or not UTF-8; its code is empty, binary or nested too deeply; or its course or tests cannot be used
      content: &error
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: { type: string, description: One sentence }
    Forbidden:
      description: The request comes from a page of a site that is not allowed, or the server's course forbids sending code
      content: *error
    TooLarge:
      description: The program or the whole request is too large
      content: *error
    Failed:
      description: The server failed
      content: *error
    NoSandbox:
      description: This server runs no programs
      content: *error
    TooMany:
      description: This client or its address asks too much
      headers: &retry
        Retry-After:
          required: true
          schema: { type: integer, description: Seconds }
      content: *error
    Unavailable:
      description: The server is busy, starting or stopping, has no worker, or ran out of time
      headers: *retry
      content: *error
  schemas:
    Code: { type: string, description: One C file }
    Client: { type: string, description: "A random id for one visit, of 64 bytes at most. Clients behind one address take turns by it." }
    Help: { type: string, enum: [line, hint, explanation, fix], description: The course's furthest step of help }
    Course:
      type: object
      description: Amends the server's course for one request. Headers are added to the server's, and help can only go down.
      properties:
        standard: { type: string, enum: [c89, c99, c11, c17, gnu89, gnu99, gnu11, gnu17] }
        warnings_as_errors: { type: boolean }
        help: { $ref: "#/components/schemas/Help" }
        headers:
          type: object
          description: "Each header's text, by the name that #include gives it"
          maxProperties: 256
          additionalProperties: { type: string }
    Test:
      type: object
      description: Its texts are taken as they are, so end their lines with LF.
      required: [stdout]
      properties:
        name: { type: string, description: "By default its number, from 1" }
        stdin: { type: string }
        stdout: { type: string, description: What the program should print }
    Answer:
      type: object
      required: [status, code, sure, alternatives, checker, help, fixes, errors, warnings]
      properties:
        status: { type: string, enum: [ok, fixed, partial, stuck] }
        code: { type: string, description: The program with every fix made }
        sure: { type: boolean }
        alternatives: { type: array, maxItems: 4, items: { type: string } }
        checker: { type: string, description: "quick, clang, or the name given to --cc" }
        help: { $ref: "#/components/schemas/Help" }
        fixes: { $ref: "#/components/schemas/Findings" }
        errors: { $ref: "#/components/schemas/Findings" }
        warnings: { $ref: "#/components/schemas/Findings" }
    Findings:
      type: array
      items:
        type: object
        required: [kind, start, end, message, hint, why, change, sure, edits, question, choices]
        properties:
          kind: { type: string, description: A code from mistakes.md }
          start: { $ref: "#/components/schemas/Place" }
          end: { $ref: "#/components/schemas/Place" }
          message: { type: string }
          hint: { type: string }
          why: { type: string }
          change: { type: string }
          sure: { type: boolean }
          edits: { $ref: "#/components/schemas/Edits" }
          question: { type: string }
          attention:
            type: array
            items:
              type: object
              required: [start, end, weight]
              properties:
                start: { $ref: "#/components/schemas/Place" }
                end: { $ref: "#/components/schemas/Place" }
                weight: { type: number, minimum: 0.1, maximum: 1 }
          choices:
            type: array
            items:
              type: object
              required: [kind, change, edits]
              properties:
                kind: { type: string }
                change: { type: string }
                edits: { $ref: "#/components/schemas/Edits" }
    Edits:
      type: array
      items:
        type: object
        required: [start, end, text]
        properties:
          start: { $ref: "#/components/schemas/Place" }
          end: { $ref: "#/components/schemas/Place" }
          text: { type: string }
    Place:
      type: object
      description: A place in the code that was sent
      required: [line, column, byte]
      properties:
        line: { type: integer, minimum: 1 }
        column: { type: integer, minimum: 1, description: In UTF-16 units }
        byte: { type: integer, minimum: 0, description: In UTF-8 }
    RunAnswer:
      type: object
      required: [status, help]
      properties:
        status: { type: string, enum: [ran, does-not-compile, cannot-run] }
        help: { $ref: "#/components/schemas/Help" }
        message: { type: string, description: Why the status is cannot-run }
        fix: { $ref: "#/components/schemas/Answer" }
        outcome:
          type: object
          required: [stdout, stderr, exit, notes]
          properties:
            stdout: { type: string }
            stderr: { type: string }
            exit: { type: integer }
            crash: { $ref: "#/components/schemas/Crash" }
            notes: { $ref: "#/components/schemas/Notes" }
    Crash:
      type: object
      required: [kind, line, sentence, values]
      properties:
        kind: { type: string, description: "A kind from running.md, or stopped at the first step of help" }
        line: { type: integer, description: 0 if it is not known }
        sentence: { type: string }
        values:
          type: array
          items:
            type: object
            required: [name, value]
            properties:
              name: { type: string }
              value: { type: integer, format: int64 }
    Notes:
      type: array
      description: Where the run may differ from one on Linux
      items:
        type: object
        required: [kind, line, sentence]
        properties:
          kind: { type: string }
          line: { type: integer, description: 0 for the whole run }
          sentence: { type: string }
    LocateAnswer:
      type: object
      required: [status, help, tests, lines, suspects, changes, notes]
      properties:
        status: { type: string, enum: [passes, fails, does-not-compile, cannot-run] }
        help: { $ref: "#/components/schemas/Help" }
        message: { type: string, description: Why the status is cannot-run }
        fix: { $ref: "#/components/schemas/Answer" }
        tests: { type: array, items: { $ref: "#/components/schemas/TestResult" } }
        lines: { type: array, items: { type: integer }, description: "The suspects' lines, most suspicious first" }
        suspects:
          type: array
          items:
            type: object
            required: [line, score, gap, reason, experiment]
            properties:
              line: { type: integer }
              score: { type: number, minimum: 0, maximum: 1 }
              gap: { type: boolean, description: A statement seems to be missing after this line }
              reason: { type: string }
              experiment: { type: string, description: What a change to the line did to the tests }
        patch: { type: string, description: A whole program that passes every test }
        changes:
          type: array
          items:
            type: object
            required: [line, sentence, edits]
            properties:
              line: { type: integer }
              sentence: { type: string }
              edits: { $ref: "#/components/schemas/Edits" }
        notes: { type: array, items: { type: string }, description: What the method could not know or did not try }
    TestResult:
      type: object
      required: [name, passed, stdout, stderr, exit, notes]
      properties:
        name: { type: string }
        passed: { type: boolean }
        stdout: { type: string }
        stderr: { type: string }
        exit: { type: integer }
        crash: { $ref: "#/components/schemas/Crash" }
        notes: { $ref: "#/components/schemas/Notes" }
        difference:
          type: object
          description: The first wrong place in stdout
          required: [line, column, expected, actual, same]
          properties:
            line: { type: integer }
            column: { type: integer }
            expected: { type: string, description: "The line, with its whitespace made visible" }
            actual: { type: string }
            same: { type: integer, description: How many characters at the start of the two agree }
