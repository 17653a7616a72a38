<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.grading.guarded_combiner.GuardedCombiner</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>GuardedCombiner</name>
    <description>Gives the answer its best grade, unless a question kind or a safeguard overrules it.

A literal target is correct, and an empty answer or 'I don't know' is incorrect. While few answers to the question
have been graded, the answer earns nothing for the parts of the target that it denies, and nothing at all if a
statement contradicts an ontology. A grade that a teacher gave to a duplicate always stands.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.kinds"/>
        <import name="cas_pipeline.typesystem.meaning"/>
        <import name="cas_pipeline.typesystem.ontology"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.TargetGrade</type>
          <type>cas_pipeline.type.Conflict</type>
          <type>cas_pipeline.type.Evasion</type>
          <type>cas_pipeline.type.Restatement</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Grade</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
