; ModuleID = '/course/a/b/work/program.c'
source_filename = "/course/a/b/work/program.c"
target datalayout = "e-m:e-p:64:64-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm64-unknown-unknown"

%struct.point = type { i8, double, ptr }

@origin = global { i8, [7 x i8], double, ptr } { i8 111, [7 x i8] zeroinitializer, double 1.500000e+00, ptr @origin }, align 8
@table = global <{ i32, i32, [38 x i32] }> <{ i32 1, i32 2, [38 x i32] zeroinitializer }>, align 16
@third = global ptr getelementptr (i8, ptr @table, i64 8), align 8
@half = global fp128 0xL00000000000000003FFE000000000000, align 16
@.str = private unnamed_addr constant [7 x i8] c"\22%f\22\\\0A\00", align 1

; Function Attrs: noinline nounwind optnone
define i32 @__program_main() #0 !dbg !5 {
entry:
  %p = alloca %struct.point, align 8
  %i = alloca i32, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr align 8 @origin, i64 24, i1 false), !dbg !9
  store i32 0, ptr %i, align 4, !dbg !10
  br label %for.cond, !dbg !11

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !12
  %cmp = icmp slt i32 %0, 9, !dbg !13
  br i1 %cmp, label %land.rhs, label %land.end, !dbg !14

land.rhs:                                         ; preds = %for.cond
  %1 = load ptr, ptr @third, align 8, !dbg !15
  %2 = load i32, ptr %1, align 4, !dbg !16
  %cmp1 = icmp eq i32 %2, 0, !dbg !17
  br label %land.end

land.end:                                         ; preds = %land.rhs, %for.cond
  %3 = phi i1 [ false, %for.cond ], [ %cmp1, %land.rhs ], !dbg !18
  br i1 %3, label %for.body, label %for.end, !dbg !19

for.body:                                         ; preds = %land.end
  %4 = load i32, ptr %i, align 4, !dbg !20
  switch i32 %4, label %sw.epilog [
    i32 1, label %sw.bb
    i32 -2, label %sw.bb2
  ], !dbg !21

sw.bb:                                            ; preds = %for.body
  %5 = load i32, ptr %i, align 4, !dbg !22
  %div = sdiv i32 7, %5, !dbg !23
  %6 = load i32, ptr %i, align 4, !dbg !24
  %idxprom = sext i32 %6 to i64, !dbg !25
  %arrayidx = getelementptr inbounds [40 x i32], ptr @table, i64 0, i64 %idxprom, !dbg !25
  store i32 %div, ptr %arrayidx, align 4, !dbg !26
  br label %sw.epilog, !dbg !27

sw.bb2:                                           ; preds = %for.body
  %7 = load i32, ptr %i, align 4, !dbg !28
  %conv = sitofp i32 %7 to double, !dbg !28
  %x = getelementptr inbounds nuw %struct.point, ptr %p, i32 0, i32 1, !dbg !29
  %8 = load double, ptr %x, align 8, !dbg !30
  %mul = fmul double %8, %conv, !dbg !30
  store double %mul, ptr %x, align 8, !dbg !30
  br label %sw.epilog, !dbg !31

sw.epilog:                                        ; preds = %sw.bb2, %for.body, %sw.bb
  br label %for.inc, !dbg !31

for.inc:                                          ; preds = %sw.epilog
  %9 = load i32, ptr %i, align 4, !dbg !32
  %inc = add nsw i32 %9, 1, !dbg !32
  store i32 %inc, ptr %i, align 4, !dbg !32
  br label %for.cond, !dbg !19, !llvm.loop !33

for.end:                                          ; preds = %land.end
  call void asm sideeffect "nop", ""() #3, !dbg !34, !srcloc !35
  %x3 = getelementptr inbounds nuw %struct.point, ptr %p, i32 0, i32 1, !dbg !36
  %10 = load double, ptr %x3, align 8, !dbg !36
  %call = call i32 (ptr, ...) @printf(ptr noundef @.str, double noundef %10) #4, !dbg !37
  ret i32 %call, !dbg !38
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

declare i32 @printf(ptr noundef, ...) #2

attributes #0 = { noinline nounwind optnone "no-builtin-modf" "no-builtin-modff" "no-builtin-modfl" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-builtin-modf" "no-builtin-modff" "no-builtin-modfl" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { nounwind }
attributes #4 = { "no-builtin-modf" "no-builtin-modff" "no-builtin-modfl" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!llvm.ident = !{!4}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, producer: "clang version 21.1.4 (https://github.com/YoWASP/llvm-project c37f6c36d202f1454181a98a68fda9fb44b45671)", isOptimized: false, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "/course/a/b/work/<stdin>", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{!"clang version 21.1.4 (https://github.com/YoWASP/llvm-project c37f6c36d202f1454181a98a68fda9fb44b45671)"}
!5 = distinct !DISubprogram(name: "__program_main", scope: !6, file: !6, line: 6, type: !7, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DIFile(filename: "/course/a/b/work/program.c", directory: "")
!7 = !DISubroutineType(types: !8)
!8 = !{}
!9 = !DILocation(line: 7, column: 19, scope: !5)
!10 = !DILocation(line: 8, column: 11, scope: !5)
!11 = !DILocation(line: 8, column: 7, scope: !5)
!12 = !DILocation(line: 8, column: 18, scope: !5)
!13 = !DILocation(line: 8, column: 20, scope: !5)
!14 = !DILocation(line: 8, column: 24, scope: !5)
!15 = !DILocation(line: 8, column: 28, scope: !5)
!16 = !DILocation(line: 8, column: 27, scope: !5)
!17 = !DILocation(line: 8, column: 34, scope: !5)
!18 = !DILocation(line: 0, scope: !5)
!19 = !DILocation(line: 8, column: 2, scope: !5)
!20 = !DILocation(line: 9, column: 11, scope: !5)
!21 = !DILocation(line: 9, column: 3, scope: !5)
!22 = !DILocation(line: 10, column: 26, scope: !5)
!23 = !DILocation(line: 10, column: 24, scope: !5)
!24 = !DILocation(line: 10, column: 17, scope: !5)
!25 = !DILocation(line: 10, column: 11, scope: !5)
!26 = !DILocation(line: 10, column: 20, scope: !5)
!27 = !DILocation(line: 10, column: 29, scope: !5)
!28 = !DILocation(line: 11, column: 19, scope: !5)
!29 = !DILocation(line: 11, column: 14, scope: !5)
!30 = !DILocation(line: 11, column: 16, scope: !5)
!31 = !DILocation(line: 12, column: 3, scope: !5)
!32 = !DILocation(line: 8, column: 41, scope: !5)
!33 = distinct !{!33, !19, !31}
!34 = !DILocation(line: 13, column: 2, scope: !5)
!35 = !{i64 361}
!36 = !DILocation(line: 14, column: 32, scope: !5)
!37 = !DILocation(line: 14, column: 9, scope: !5)
!38 = !DILocation(line: 14, column: 2, scope: !5)
