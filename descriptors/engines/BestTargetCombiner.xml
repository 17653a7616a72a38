<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.grading.best_target.BestTargetCombiner</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>BestTargetCombiner</name>
    <description>Gives the answer its best grade, since the targets are alternatives, and checks whether it needs review.</description>
    <configurationParameters>
      <configurationParameter>
        <name>review_below</name>
        <description>A grade with less confidence goes to review. The other reasons for review do not depend on this parameter.</description>
        <type>Float</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>choice_decides</name>
        <description>Whether the choice overrules the grader, where the question asks for nothing else and the labels are known ones. Such a grade goes to review.</description>
        <type>Boolean</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>review_below</name>
        <value>
          <float>0.8</float>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>choice_decides</name>
        <value>
          <boolean>true</boolean>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.TargetGrade</type>
          <type>cas_pipeline.type.Keyword</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Grade</type>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
